"""The `gent` program."""

import gc


def run() -> None:
    # Modules and terms are many and live to the end, so collecting finds nothing, even at exit.
    gc.set_threshold(700_000, 50, 50)
    from gent.cli import main
    from gent.common import process

    process.is_gents_own = True
    try:
        main(prog_name="gent")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
