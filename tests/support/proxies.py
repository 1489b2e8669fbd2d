"""nginx with a certificate of its own, on loopback."""

import subprocess

from tests.support.services import ROOT, program

TEMPORARY = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]


def make_certificate(folder):
    """For 127.0.0.1, and its own authority."""
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem", "-nodes"]
    names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", *files, *names]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def start_nginx(processes, port, configuration):
    folder = processes.folder
    make_certificate(folder)
    configuration = configuration.replace("/etc/nginx/tls", str(folder))
    configuration = configuration.replace("listen 443", f"listen 127.0.0.1:{port}")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}} "
        f"http {{ access_log off; {scratch} {configuration} }}"
    )
    processes.start(program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf", port=port)


def shipped_configuration(web_ports):
    configuration = (ROOT / "deploy/nginx.conf").read_text()
    for number, port in enumerate(web_ports, 1):
        configuration = configuration.replace(f"web-{number}:8000", f"127.0.0.1:{port}")
    return configuration


def tunnel_configuration(web_port, headers):
    lines = "".join(f'proxy_set_header {name} "{value}";' for name, value in headers.items())
    return f"""server {{
        listen 443 ssl;
        ssl_certificate /etc/nginx/tls/fullchain.pem;
        ssl_certificate_key /etc/nginx/tls/privkey.pem;
        proxy_set_header Host $http_host; {lines}
        location / {{ proxy_pass http://127.0.0.1:{web_port}; }}
    }}"""
