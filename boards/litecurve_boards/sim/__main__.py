"""`python -m litecurve_boards.sim PROFILE FOLDER`: a failure's reason goes to standard output."""

import signal
import sys
from pathlib import Path

from litecurve_gateware.microcode.graph import MicrocodeError
from litecurve_gateware.profiles import find_profile

from ..common.tools import BuildError
from .simulated_soc import prepare, run_power_on

if __name__ == "__main__":
    # Its own process group puts this in the terminal's background. It must show its progress, and restore the cursor.
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        image = Path(sys.argv[2])
        prepare(find_profile(sys.argv[1]), image)
        run_power_on(image)
    except (BuildError, MicrocodeError, OSError, ValueError) as error:
        reason, _, log = str(error).partition("\n")
        print(reason)
        sys.stderr.write(log and f"{log}\n")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(1)
