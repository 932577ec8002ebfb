"""One short script a page. Streamlit finds them by this folder's name."""
