from kin_notebook.cli.main import main

raise SystemExit(main())
