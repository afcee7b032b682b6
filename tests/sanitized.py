"""What tests must know of a build with a sanitizer."""
import os
import re
from pathlib import Path

import pytest

IS_SANITIZED = bool(re.search(rb"__[at]san_init", Path(os.environ["LOOMVIEW_CLI"]).read_bytes()))

caps_memory = pytest.mark.skipif(
    IS_SANITIZED, reason="a sanitizer reserves terabytes, and cannot start under a cap on memory")
