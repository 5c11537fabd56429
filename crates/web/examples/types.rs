//! Prints the TypeScript declarations that `npm run lint` checks the pages against.

fn main() {
    print!("{}", lasca_web::typescript());
}
