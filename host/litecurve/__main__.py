from litecurve.cli import main

main(prog_name="litecurve")
