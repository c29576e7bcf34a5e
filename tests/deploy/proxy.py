"""nginx on loopback, with the file that the installer writes."""

import contextlib
import re
import ssl
from types import SimpleNamespace

from tests.deploy.support import Service, certify, edit, install, tool
from tests.gateway.support import is_listening
from tests.harness import free_port

AROUND = """
daemon off;
master_process off;
pid {root}/nginx.pid;
events {{}}
http {{
    access_log {root}/var/log/nginx/access.log;
    client_body_temp_path {root}; proxy_temp_path {root}; fastcgi_temp_path {root};
    uwsgi_temp_path {root}; scgi_temp_path {root};
    include {root}/etc/nginx/conf.d/*.conf;
}}
"""


@contextlib.contextmanager
def proxy(root, upstream, *, webrtc=None, hls=None):
    """`upstream` rewrites the line that names the gateway."""
    cert, key = certify(root)
    install(root, "proxy", "--name", "127.0.0.1", "--cert", cert, "--key", key)
    (logs := root / "var/log/nginx").mkdir(parents=True)
    (root / "nginx.conf").write_text(AROUND.format(root=root))
    secure, plain = free_port(), free_port()
    settings = root / "etc/nginx/conf.d/croupier.conf"
    (line,) = re.findall(r"server 127.0.0.1:8031.*", settings.read_text())
    edit(
        settings,
        {
            "listen 443": f"listen 127.0.0.1:{secure}",
            "listen 80": f"listen 127.0.0.1:{plain}",
            "listen [::]": "# listen [::]",
            line: upstream(line),
            "127.0.0.1:8889": webrtc or f"127.0.0.1:{free_port()}",
            "127.0.0.1:8888": hls or f"127.0.0.1:{free_port()}",
            "/var/log/nginx": logs,
        },
    )
    command = (tool("nginx"), "-e", logs / "error.log", "-c", root / "nginx.conf")
    with Service(root, *command) as nginx:
        nginx.until(lambda: is_listening(secure))
        trust = ssl.create_default_context(cafile=cert)
        yield SimpleNamespace(secure=secure, plain=plain, trust=trust, logs=logs)
