"""Drives a program in a real terminal, on a tmux server of its own."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress


class Terminal:
    def __init__(self, socket, folder, environment):
        self._tmux_command = ["tmux", "-u", "-f", os.devnull, "-S", str(socket)]
        self._folder = folder
        self._environment = {**environment, "TERM": "xterm-256color"}

    def start(self, *command, columns=140, rows=50):
        """The last screen stays readable after the program ends."""
        size = ("-x", str(columns), "-y", str(rows))
        keep = ("start-server", ";", "set-option", "-g", "remain-on-exit", "on", ";")
        # With `env` in front, tmux runs even a one-word command without a shell.
        self._tmux(*keep, "new-session", "-d", *size, "env", *map(str, command))
        return self

    def type(self, text):
        self._tmux("send-keys", "-l", "--", re.sub(";$", r"\\;", text))

    def paste(self, text):
        self._tmux("set-buffer", "--", text, ";", "paste-buffer", "-p")

    def keys(self, *names):
        """Presses keys by their tmux names, such as Enter, Down, Space, Escape and C-c."""
        for name in names:
            self._tmux("send-keys", name)
            time.sleep(0.1)

    def submit(self, text):
        before = self.screen()
        self.type(text)
        # An Enter right behind the text counts as part of a paste, so the host must have read the text.
        self.wait_for(lambda screen: screen != before)
        time.sleep(0.5)
        self.keys("Enter")

    def screen(self):
        return self._tmux("capture-pane", "-p", "-J")

    def wait_for(self, wanted, timeout=60):
        """Returns the first screen that holds a text, or for which a function is true."""
        deadline = time.monotonic() + timeout
        while True:
            screen = self.screen()
            if wanted(screen) if callable(wanted) else wanted in screen:
                return screen
            assert time.monotonic() < deadline, f"The screen never showed {wanted!r}:\n{screen}"
            time.sleep(0.1)

    def answer(self, question, key):
        """A dialog ignores keys at first, so that none typed ahead can answer it."""
        self.wait_for(question)
        time.sleep(1)
        self.keys(key)
        self.wait_for(lambda screen: question not in screen)

    def exit_status(self, timeout=60):
        self.wait_for(lambda _: self._pane("pane_dead_status"), timeout)
        return int(self._pane("pane_dead_status"))

    def close(self):
        with suppress(subprocess.CalledProcessError):
            if self._pane("pane_dead") == "0":
                with suppress(ProcessLookupError):
                    os.killpg(int(self._pane("pane_pid")), signal.SIGKILL)
            self._tmux("kill-server")

    def _pane(self, variable):
        return self._tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def _tmux(self, *arguments):
        command = [*self._tmux_command, *arguments]
        return subprocess.check_output(command, cwd=self._folder, env=self._environment, encoding="utf-8")
