from gent.cli import main

main(prog_name="gent")
