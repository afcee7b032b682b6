"""Stands in for a desktop that prefers dark, and changes to light on SIGUSR1."""
import signal

from gi.repository import Gio, GLib

PATH, SETTINGS = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings"
KEY = ("org.freedesktop.appearance", "color-scheme")
NODE = Gio.DBusNodeInfo.new_for_xml(f"""<node><interface name="{SETTINGS}"><method name="Read">
    <arg type="s"/><arg type="s"/><arg type="v" direction="out"/></method></interface></node>""")


def read(_bus, _sender, _path, _interface, _method, key, call):
    scheme = GLib.Variant("u", tuple(key) == KEY)
    call.return_value(GLib.Variant("(v)", [GLib.Variant("v", scheme)]))


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object(PATH, NODE.interfaces[0], read)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, lambda: bus.emit_signal(
    None, PATH, SETTINGS, "SettingChanged", GLib.Variant("(ssv)", (*KEY, GLib.Variant("u", 0)))))
# Where a real portal is installed, an earlier window has started it on this bus.
Gio.bus_own_name_on_connection(bus, "org.freedesktop.portal.Desktop",
                               Gio.BusNameOwnerFlags.REPLACE, lambda *_: print("ready", flush=True),
                               lambda *_: print("refused", flush=True))
GLib.MainLoop().run()
