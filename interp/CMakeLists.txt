add_subdirectory(host)
add_subdirectory(kernel)
add_subdirectory(sanitize)
