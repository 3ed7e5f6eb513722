"""What a teacher reads about a student, a class or several classes. It writes nothing."""
