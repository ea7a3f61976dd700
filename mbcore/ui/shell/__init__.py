"""What all pages share: the state, the sidebar, running work and widgets."""
