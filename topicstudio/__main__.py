from topicstudio.cli import main

raise SystemExit(main())
