"""What is this document about? Its mix of topics and its whole text."""

from topicstudio.gui.session import Session
from topicstudio.gui.widgets.browser import Browser


class DocumentsPage(Browser):
    def __init__(self, session: Session) -> None:
        super().__init__(session.runner)
        session.run_changed.connect(lambda: self.show_view(session.view))
        session.view_updated.connect(lambda: self.update_view(session.view))
