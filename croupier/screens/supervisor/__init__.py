"""The supervisor's screen: watch the tables, review any coup, and put it right."""
