"""The archive reads the journal, keeps an index of its own, answers queries and raises alarms."""
