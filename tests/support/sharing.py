"""What is slow to start or to compute, and which the tests of one process therefore share."""

from contextlib import ExitStack


class Shared:
    """Starts on first use, and lasts until it is closed. A later use starts it again."""

    def __init__(self, start):
        self._start, self._stack, self._started = start, ExitStack(), []

    def get(self):
        if not self._started:
            self._started.append(self._stack.enter_context(self._start()))
        return self._started[0]

    def close(self):
        self._started.clear()
        self._stack.close()
