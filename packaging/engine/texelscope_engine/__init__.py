"""The compiled half of the package texelscope, which has the calls to use."""

import os
from pathlib import Path

# DCMTK reads its dictionaries from files, which the wheel carries.
if dictionaries := sorted(Path(__file__).parent.glob("*.dic")):
    os.environ.setdefault("DCMDICTPATH", ":".join(map(str, dictionaries)))
