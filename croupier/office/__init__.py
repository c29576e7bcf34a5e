"""The back office: the process beside a table that runs its archive, publishers and API."""
