"""Headless Chromium, and `plimsoll capacity --serve` for it to open."""

import http.client
import os

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from tests.harness.process import PLIMSOLL, Process, free_port, tool, wait_for

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1440,1000"
)


class Browser(webdriver.Chrome):
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.accept_insecure_certs = True
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        super().__init__(service=Service(tool("chromedriver")), options=options)
        self.downloads = downloads

    def one(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """The visible text of each match, read in one step so that a refresh cannot come between."""
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.execute_script(script + ".map(e => e.innerText.trim())", selector)

    def wait_text(self, selector, text):
        wait_for(lambda: any(text in each for each in self.texts(selector)), f"{text!r} in {selector}")

    def bars(self, chart):
        """What a chart draws, by label."""
        script = "const {data} = Chart.getChart(arguments[0]); return [data.labels, data.datasets[0].data]"
        return dict(zip(*self.execute_script(script, f"{chart}-chart"), strict=True))

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def errors(self):
        """Console errors since the last call, which include breaches of the Content-Security-Policy."""
        return [each["message"] for each in self.get_log("browser") if each["level"] == "SEVERE"]


def fetch(port, path, headers=None, tls=None, method="GET", body=None):
    """Returns (status, headers, text) from a loopback port."""
    if tls:
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=tls, timeout=30)
    else:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()
    finally:
        connection.close()


class PageServer(Process):
    def __init__(self, folder, *args):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        command = [PLIMSOLL, "capacity", "--serve", f"--listen=127.0.0.1:{self.port}", *args]
        super().__init__(command, folder / f"page-{self.port}.log")
        wait_for(lambda: self.url in self.log() or self.popen.poll() is not None, "the page")
        assert self.popen.poll() is None, self.log()
