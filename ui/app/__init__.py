"""The Streamlit app: a view of `Assistant`, with a file for each page."""
