from pii.cli.entry import main

main()
