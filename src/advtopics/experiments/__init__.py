"""Parameters, the job plan, the run store, executors and the ledger."""
