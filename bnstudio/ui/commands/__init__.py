"""Every command of the window, declared once as data. Menus, toolbar and palette are built from that."""
