"""`stand_in_manifest.py MANIFEST [OTF2_TARBALL]` prints the manifest with the stand-in runtime,
and with OTF2 from the tarball or else from Debian's installed package."""
import json
import subprocess
import sys
from pathlib import Path


def pkg_config(*arguments):
    return subprocess.check_output(["pkg-config", *arguments, "otf2"], text=True).strip()


def installed_otf2():
    """A module that copies the library into the application, as the real one would install it."""
    name = pkg_config("--libs-only-l").removeprefix("-l")
    pkgconfig = Path(pkg_config("--variable=pcfiledir"))
    library = pkgconfig.parent / f"lib{name}.so"
    description = ["Name: otf2", "Description: OTF2", f"Version: {pkg_config('--modversion')}",
                   "Cflags: -I/app/include", f"Libs: -L/app/lib -l{name}"]
    return {
        "name": "otf2",
        "buildsystem": "simple",
        "sources": [{"type": "dir", "path": "/usr/include/otf2", "dest": "otf2"},
                    {"type": "file", "path": str(library.resolve())},
                    {"type": "inline", "dest-filename": "otf2.pc",
                     "contents": "\n".join(description) + "\n"}],
        "build-commands": ["install -Dm644 otf2/* -t /app/include/otf2",
                           "install -Dm644 otf2.pc -t /app/lib/pkgconfig",
                           f"install -D {library.resolve().name} -t /app/lib",
                           f"ln -s {library.resolve().name} /app/lib/{library.name}",
                           "ldconfig -n /app/lib"]}


manifest = json.loads(Path(sys.argv[1]).read_text())
manifest.update({"runtime": "org.standin.Platform", "sdk": "org.standin.Sdk",
                 "runtime-version": "1"})
place = [module["name"] for module in manifest["modules"]].index("otf2")
if len(sys.argv) > 2:
    manifest["modules"][place]["sources"] = [{"type": "archive", "path": sys.argv[2]}]
else:
    manifest["modules"][place] = installed_otf2()
json.dump(manifest, sys.stdout, indent=2)
