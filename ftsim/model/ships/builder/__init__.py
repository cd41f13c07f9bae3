"""The files of ftShipBuilder and ftGameViewer, as Fleet Book designs."""
