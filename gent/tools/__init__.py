"""What the commands need besides the compiler: tables, runs, first specs and reports."""
