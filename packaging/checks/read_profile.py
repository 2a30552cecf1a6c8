"""Print a Wi-Fi profile as NetworkManager's own library reads it: name, hidden and password, a line each."""

import sys

import gi

gi.require_version("NM", "1.0")
from gi.repository import GLib, NM  # noqa: E402

file = GLib.KeyFile()
file.load_from_file(sys.argv[1], GLib.KeyFileFlags.NONE)
connection = NM.keyfile_read(file, "/", NM.KeyfileHandlerFlags.NONE, None, None)
connection.verify()
connection.verify_secrets()
wifi, security = connection.get_setting_wireless(), connection.get_setting_wireless_security()
password = security.get_psk() if security else "(open)"
sys.stdout.buffer.write(wifi.get_ssid().get_data() + f"\nhidden={wifi.get_hidden()}\n{password}\n".encode())
