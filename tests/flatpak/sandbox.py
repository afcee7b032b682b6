"""The installed Flatpak's window, and the portal's dialogs."""
import configparser
import os
import re
import shlex
import subprocess
from pathlib import Path

import pyatspi

from desktop import home_environment, xdotool
from driver import Loomview

APP_ID = "org.loomview.Loomview"


def launcher_command(paths):
    """What a file manager runs: the Exec line of the desktop file that Flatpak has exported."""
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(Path(os.environ["FLATPAK_USER_DIR"], f"exports/share/applications/{APP_ID}.desktop"))
    command = shlex.split(entry["Desktop Entry"]["Exec"])
    assert "--file-forwarding" in command
    codes = {"%F": map(str, paths), "%U": map(Path.as_uri, paths)}
    return [word for part in command for word in codes.get(part, [part])]


class ByName(Loomview):
    """Process numbers mean nothing across a sandbox, so this goes by names."""
    name = "loomview"

    def connect(self):
        self.root = self.until(lambda: next(
            (app for app in pyatspi.Registry.getDesktop(0)
             if app is not None and app.name.lower().endswith(self.name) and app.childCount), None),
            self.name)

    def focus(self, title):
        window = xdotool("search", "--sync", "--onlyvisible", "--name",
                         f"^{re.escape(title)}$").split()[0]
        xdotool("windowraise", window, "windowfocus", "--sync", window)


class Sandboxed(ByName):
    def __init__(self, desktop, home, paths):
        self.desktop = desktop
        self.log = home / "stderr"
        self.was_killed = False
        with self.log.open("w") as log:
            self.process = subprocess.Popen(launcher_command(paths), stderr=log, cwd=home,
                                            env={**os.environ, **home_environment(home)})

    def loaders(self):
        """A loader's spinner shows for as long as it runs."""
        return self.showing("progress bar", "Loading") + self.showing("animation")

    def quit(self):
        try:
            super().quit()
        finally:  # a survivor would take over the next launch
            subprocess.run(["flatpak", "kill", APP_ID], stderr=subprocess.DEVNULL)


class Portal(ByName):
    name = "xdg-desktop-portal-gtk"

    def __init__(self, app):
        self.until = app.until
        self.connect()

    def choose(self, path):
        """Without typing the path, since GTK would complete it with subfolders."""
        chooser = self.find("file chooser")
        self.focus(chooser.name)
        self.key("alt+Home", "ctrl+l")  # no folder can be chosen from "Recent"
        entry = self.until(lambda: pyatspi.findDescendant(
            chooser, lambda widget: widget.getRoleName() == "text" and
            widget.getState().contains(pyatspi.STATE_FOCUSED)), "the entry")
        entry.queryEditableText().setTextContents(str(path))
        button = pyatspi.findDescendant(
            chooser, lambda widget: widget.getState().contains(pyatspi.STATE_IS_DEFAULT))

        def is_confirmed():  # GTK ignores the press while it is still looking at the name
            if not self.showing("file chooser"):
                return True
            button.queryAction().doAction(0)
            return False

        self.until(is_confirmed, "the dialog to close")
