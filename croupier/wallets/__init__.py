"""The wallet process: it sends the payments in the outbox to casinos."""
