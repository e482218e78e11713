find_package(OpenSSL REQUIRED COMPONENTS Crypto)

a2ascope_folder(picture a2ascope_present OpenSSL::Crypto)
