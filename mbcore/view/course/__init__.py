"""Questions with their pictures: in the app, as static pages, and on paper."""
