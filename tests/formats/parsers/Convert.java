import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.model.*;

/** Takes source and target paths in pairs, and saves each source in the syntax that the target's extension names. */
public class Convert {
    public static void main(String[] files) throws Exception {
        OWLOntology ontology = null;
        for (int i = 0; i < files.length; i += 2) {
            if (i == 0 || !files[i].equals(files[i - 2])) {
                OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
                // Map every import to a nonexistent file, to prevent network access.
                manager.getIRIMappers().set((OWLOntologyIRIMapper) iri -> IRI.create(new File(files[0] + ".absent")));
                manager.setOntologyLoaderConfiguration(new OWLOntologyLoaderConfiguration()
                    .setMissingImportHandlingStrategy(MissingImportHandlingStrategy.SILENT));
                ontology = manager.loadOntologyFromOntologyDocument(new File(files[i]));
            }
            String target = files[i + 1];
            OWLDocumentFormat format = switch (target.substring(target.lastIndexOf('.') + 1)) {
                case "ttl" -> new TurtleDocumentFormat();
                case "nt" -> new NTriplesDocumentFormat();
                case "jsonld" -> new RDFJsonLDDocumentFormat();
                case "owx" -> new OWLXMLDocumentFormat();
                case "ofn" -> new FunctionalSyntaxDocumentFormat();
                case "omn" -> new ManchesterSyntaxDocumentFormat();
                default -> new RDFXMLDocumentFormat();
            };
            ontology.saveOntology(format, IRI.create(new File(target)));
        }
    }
}
