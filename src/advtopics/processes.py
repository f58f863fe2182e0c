"""Worker processes that do not outlive the one that started them."""

import os
import threading
import time


def end_with_parent(parent: int) -> None:
    """Call it first in a worker, with the process id of its parent. A killed parent cannot end its workers itself."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
