from ppi.cli.main import main

main()
