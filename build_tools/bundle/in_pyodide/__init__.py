"""Scripts that Pyodide runs, since only it writes its own version's bytecode."""
