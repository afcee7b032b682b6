"""An index of an older layout must never be taken for a current one."""
import hashlib
import re
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src"
STORED_TYPES = """
LvTraceHeader LvStoredTable LvTraceInfo LvContainer LvPath LvTrack LvLinkSet LvGroup LvProblem
LvType LvValue LvAttribute LvKind LvCounterMode LvAttributeKind LvLinkClass LvCollectivePattern
LvCategory LvNumberKind LvBlock LvStoredSeries LvStep LvShare LvTally LvStateNode LvStateSummary
LvCounterRange LvLinkNode LvExtent LvSourceDigests LvIndexOrigin Footer
""".split()
STORED_CONSTANTS = ["LV_TRACE_MAGIC", "LV_BLOCK_SHIFT", "LV_PYRAMID_SHIFT", "LV_NOT_KEPT"]
FILES_WITH_COLUMNS = ["state-track.h", "counter-track.h", "links.h", "records.h", "records.c",
                      "span-columns.h"]

# Add a line for each new version, and change none.
LAYOUTS = {
    1: "363c0a92d05458ed",
    2: "71f0d2f16095b8e2",
    3: "71f0d2f16095b8e2",
    4: "e841e6cb1a3fe432",
    5: "928d2f0442c8fd2e",
}


def code(*paths):
    return re.sub(r"/\*.*?\*/", "", "".join(path.read_text() for path in paths), flags=re.S)


def test_layout_has_its_version():
    text = code(*SOURCE.glob("model/*.h"), *SOURCE.glob("readers/*.h"),
                SOURCE / "readers/index-file.c")
    parts = [re.search(rf"typedef [^{{;]*\{{[^{{}}]*\}} {name};", text)[0] for name in STORED_TYPES]
    parts += [re.search(rf"#define {name} .*", text)[0] for name in STORED_CONSTANTS]
    parts += re.findall(r"^enum \{.*?\}", code(*(SOURCE / "model" / name
                                                 for name in FILES_WITH_COLUMNS)), re.S | re.M)
    digest = hashlib.sha256("".join("".join(parts).split()).encode()).hexdigest()[:16]
    version = int(re.search(r"#define LV_INDEX_VERSION (\d+)", text)[1])
    assert digest == LAYOUTS.get(version), f"raise LV_INDEX_VERSION, and list {digest} for it"
