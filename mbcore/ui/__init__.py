"""The Streamlit app: the shell, and one module or folder per page."""
