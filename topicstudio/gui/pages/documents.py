"""What is this document about? Its mix of topics and its whole text."""

from topicstudio.gui.session import Session
from topicstudio.gui.widgets.browser import Browser
from topicstudio.gui.widgets.when_shown import WhenShown


class DocumentsPage(Browser):
    def __init__(self, session: Session) -> None:
        super().__init__(session.runner)
        refresh = WhenShown(self, lambda: self.show_view(session.view))
        session.run_changed.connect(refresh.request)
        session.view_updated.connect(lambda: None if refresh.due else self.update_view(session.view))
