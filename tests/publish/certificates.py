import subprocess


def certificate(folder, name):
    """A self-signed one for loopback, and its key."""
    cert, key = folder / f"{name}.crt", folder / f"{name}.key"
    options = "req -x509 -nodes -newkey ed25519 -addext subjectAltName=IP:127.0.0.1"
    files = ["-subj", f"/CN={name}", "-out", cert, "-keyout", key]
    subprocess.run(["openssl", *options.split(), *files], check=True, capture_output=True)
    return cert, key
