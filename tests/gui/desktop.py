"""A private X server and session bus, with real input and a view of the screen."""
import os
import struct
import subprocess
import sys
import time
from pathlib import Path

WIDTH, HEIGHT = 1280, 720
PATIENCE = 60


def wait_for(condition, what):
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, text=True,
                          stdout=subprocess.PIPE, timeout=PATIENCE).stdout


def home_environment(home):
    return {"HOME": str(home), **{f"XDG_{kind}_HOME": str(home / kind.lower())
                                  for kind in ("CACHE", "CONFIG", "DATA", "STATE")}}


class Desktop:
    """Becomes this process's desktop, and so that of all it starts."""

    def __init__(self, folder):
        self.folder = folder
        for name in [name for name in os.environ if name.startswith(
                ("GTK_", "GDK_", "LC_", "AT_SPI_", "NO_AT_", "WAYLAND_", "G_DEBUG", "LANGUAGE"))]:
            del os.environ[name]
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder,
             "-noreset", "-nocursor", "-nolisten", "tcp"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        os.environ.update(
            home_environment(folder), DISPLAY=":" + self.server.stdout.readline().strip(),
            XDG_RUNTIME_DIR=str(folder), LC_ALL="C.UTF-8", GSETTINGS_BACKEND="memory",
            GIO_USE_VFS="local", GIO_USE_VOLUME_MONITOR="unix")
        self.bus = subprocess.Popen(
            ["dbus-daemon", "--session", "--nofork", "--print-address"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = self.bus.stdout.readline().strip()

    def close(self):
        for process in (self.bus, self.server):
            process.terminate()
            process.wait()

    def pixels(self, x, y, width=1, height=1):
        """The colours of an area as 0xRRGGBB, line after line, from Xvfb's XWD image."""
        with open(self.folder / "Xvfb_screen0", "rb") as screen:
            header = struct.unpack(">25I", screen.read(100))
            start, line_length = header[0] + 12 * header[19], header[12]
            colors = []
            for line in range(y, y + height):
                screen.seek(start + line * line_length + 4 * x)
                colors += struct.unpack(f"<{width}I", screen.read(4 * width))
        return [color & 0xffffff for color in colors]

    def drop(self, paths, x, y):
        """Drags files from another program's window and lets go at (x, y)."""
        left, top = WIDTH - 60, HEIGHT - 60
        log = self.folder / "drag-source.log"
        with log.open("w") as output, subprocess.Popen(
                [sys.executable, Path(__file__).with_name("drag_source.py"), str(left), str(top),
                 *(path if isinstance(path, str) else path.as_uri() for path in paths)],
                stdout=output, env={**os.environ, "NO_AT_BRIDGE": "1"}) as source:
            try:
                wait_for(lambda: "shown" in log.read_text(), "the drag's source")
                xdotool("mousemove", left + 50, top + 50, "mousedown", 1,
                        "mousemove", left + 30, top + 30, "mousemove", left + 10, top + 10)

                def is_accepted():
                    xdotool("mousemove", x + 1, y, "mousemove", x, y)
                    return "accepted" in log.read_text()

                wait_for(is_accepted, "the window to accept the drag")
                xdotool("mouseup", 1)
                source.wait(PATIENCE)
            finally:
                source.kill()
