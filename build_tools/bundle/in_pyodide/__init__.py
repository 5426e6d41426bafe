"""Scripts that Pyodide runs, since bytecode must be compiled by the Python that runs it."""
