"""`python -m slu_stream` is the `slu-stream` command."""

from slu_stream.cli import main

if __name__ == "__main__":
    main(prog_name="slu-stream")
