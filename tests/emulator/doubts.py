"""Names the instructions in an object that Debian 12's Bochs is known to get wrong.

    python3 doubts.py OBJECT

A failure of code that has one says nothing. The exit status is 0 if there is one.
"""

import re
import subprocess
import sys

# In AT&T's syntax.
WRONG = [
    r"kshift[lr]w\s+\$15,",
    r"vgf2p8affineqb",
    r"vpsh[lr]dv?[wdq]",
    r"vpsravq",
    r"vpalignr\s+\$8,",
    r"vpbroadcastb\s.*\(.*\{",
    # These go to the wrong place, or read too much, if they have an EVEX prefix.
    r"vpextr[bw]\s.*%xmm(1[6-9]|[23]\d).*\(",
    r"vpinsrb\s.*\(.*%xmm(1[6-9]|[23]\d)",
    r"vmovddup\s.*\(.*%xmm(1[6-9]|[23]\d|\d+ \{)",
    # An index in the upper sixteen registers is refused.
    r"vp?(gather|scatter).*\(.*%[xyz]mm(1[6-9]|[23]\d).*\)",
]

if __name__ == "__main__":
    listing = subprocess.check_output(["llvm-objdump-22", "--disassemble", "--no-show-raw-insn",
                                       "--no-print-imm-hex", sys.argv[1]], text=True)
    names = [found[0].split()[0] for pattern in WRONG if (found := re.search(pattern, listing))]
    for name in names:
        print(f"Bochs cannot judge code with {name}")
    sys.exit(0 if names else 1)
