"""Stands in for a file manager: `drag_source.py X Y URI...` shows a window to drag them from."""
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402


def say(word):
    print(word, flush=True)


source = Gtk.EventBox()
source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
source.drag_source_add_uri_targets()
source.connect("drag-data-get", lambda _w, _context, data, *_: data.set_uris(sys.argv[3:]))
source.connect("drag-begin", lambda _w, context: context.connect(
    "action-changed", lambda _context, action: action and say("accepted")))
source.connect("drag-end", lambda *_: Gtk.main_quit())

window = Gtk.Window(type=Gtk.WindowType.POPUP, child=source)
window.set_default_size(60, 60)
window.move(int(sys.argv[1]), int(sys.argv[2]))
window.connect("map-event", lambda *_: say("shown"))
window.show_all()
Gtk.main()
