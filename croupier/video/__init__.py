"""The camera and its recordings, which MediaMTX handles. No frame passes through the table."""
