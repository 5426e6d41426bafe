"""Running the work: reading many files in parallel, so that a bad one fails alone.

`job.IndexJob` splits files into `tasks`, gives those to one of the `runners` (or to a Dask
`cluster`), and records each result in the `journal`. A runner uses a `sandbox` of `worker`
processes, which have limits on time and memory.
"""
