"""Finding, starting and waiting for programs."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLIMSOLL = os.environ.get("PLIMSOLL", str(ROOT / "build" / "plimsoll"))


def tool(name):
    """The path of a test program, or None."""
    return shutil.which(name, path=f"{ROOT / '.tools' / 'bin'}{os.pathsep}{os.environ['PATH']}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=30, every=0.02):
    """Returns the first true value of condition(). A refused connection counts as not yet."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except OSError:
            pass
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(every)


class Process:
    """A background program whose output goes to a file."""

    def __init__(self, command, log_path, env=None):
        self.command = [str(part) for part in command]
        self.log_path = Path(log_path)
        self.env = env
        self.start()

    def start(self):
        with self.log_path.open("ab") as log:
            self.popen = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.env)

    def log(self):
        return self.log_path.read_text(errors="replace")

    def memory_mib(self, field="VmHWM"):
        """Peak resident memory, or with "VmRSS" the current figure."""
        status = Path(f"/proc/{self.popen.pid}/status").read_text()
        return int(status.split(field + ":")[1].split()[0]) / 1024

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def stop(self):
        """Sends SIGTERM and returns the exit status."""
        self.popen.terminate()
        try:
            return self.popen.wait(30)
        finally:
            self.kill()


def plimsoll(*args, stdin=None, env=None):
    """Runs a command to its end."""
    return subprocess.run(
        [PLIMSOLL, *map(str, args)], input=stdin, capture_output=True, text=True, env=env, timeout=300
    )


def json_report(*args, statuses=(0, 1), stdin=None):
    """What a command prints with `-o json`."""
    run = plimsoll(*args, "-o", "json", stdin=stdin)
    assert run.returncode in statuses, run.stderr or run.stdout
    return json.loads(run.stdout)


def refusal(*args, stdin=None):
    """The message of a command that must not run."""
    run = plimsoll(*args, stdin=stdin)
    assert run.returncode == 2, run.stdout
    return run.stderr


def make_certificate(folder, name="tls"):
    """A self-signed certificate for 127.0.0.1 that is also its own authority. Returns (certificate, key)."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    if not certificate.exists():
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        names = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
        subprocess.run([*command.split(), *names, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key
