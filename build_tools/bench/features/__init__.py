"""What `bench.everything` times: its inputs, and a module of cases for each interface."""
