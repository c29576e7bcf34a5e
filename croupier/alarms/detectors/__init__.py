"""Statistical detectors. With no I/O and no clock, the same play gives the same findings.

Each watch is a msgspec Struct of bounded size: save it with `msgspec.json.encode`, and load it with
`msgspec.json.decode(data, type=...)`. Each method that takes in play returns the new findings.
"""
