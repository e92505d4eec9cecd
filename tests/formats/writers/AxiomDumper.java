import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.model.*;

/** Writes the axioms of each file to FILE.axioms and, with -Dsave=true, its serialization to FILE.saved. */
public class AxiomDumper {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            // Every import maps to a file that does not exist, so that nothing is fetched.
            manager.getIRIMappers().set((OWLOntologyIRIMapper) iri -> IRI.create(new File(file + ".absent")));
            OWLOntologyLoaderConfiguration settings = new OWLOntologyLoaderConfiguration()
                .setMissingImportHandlingStrategy(MissingImportHandlingStrategy.SILENT);
            // Without a format, OWLAPI parses compact JSON-LD as RDF/JSON.
            OWLDocumentFormat expectedFormat = file.endsWith(".jsonld") ? new RDFJsonLDDocumentFormat() : null;
            try {
                OWLOntology ontology = manager.loadOntologyFromOntologyDocument(
                    new FileDocumentSource(new File(file), expectedFormat), settings);
                Stream<String> lines = Stream.concat(ontology.axioms(), ontology.annotations())
                    .map(item -> item.toString().replaceAll("[\\r\\n]", " "));
                Files.write(Path.of(file + ".axioms"), (Iterable<String>) lines::iterator);
                if (!Boolean.getBoolean("save")) {
                    continue;
                }
                OWLDocumentFormat format = ontology.getFormat();
                if (format instanceof RioTurtleDocumentFormat) {  // Protégé saves with OWLAPI's native Turtle writer.
                    TurtleDocumentFormat nativeFormat = new TurtleDocumentFormat();
                    nativeFormat.copyPrefixesFrom(format.asPrefixOWLDocumentFormat());
                    format = nativeFormat;
                }
                ontology.saveOntology(format, IRI.create(new File(file + ".saved")));
            } catch (Exception error) {
                Files.writeString(Path.of(file + ".error"), error.toString());
            }
        }
    }
}
